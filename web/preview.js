// The preview's server adds this to every page, after a line that sets VERSION to the page's checksum.
// It reloads the page when that changes, and says what the build is doing.
const notice = document.createElement("pre");
notice.setAttribute("role", "status");
notice.dataset.preview = "";
notice.style.cssText = `position: fixed; z-index: 9999; right: 1rem; bottom: 1rem; margin: 0;
  max-width: min(50rem, 100vw - 2rem); max-height: 50vh; overflow: auto; box-sizing: border-box;
  padding: 0.5rem 0.8rem; border: 0; border-radius: 0.4rem; color: white; white-space: pre-wrap;
  font: 0.85rem/1.4 ui-monospace, monospace`;

function say(words, failed) {
  if (notice.textContent !== words) notice.textContent = words;
  notice.style.background = failed ? "#9b1c1c" : "#333";
  if (!words) notice.remove();
  else if (!notice.isConnected) document.body.append(notice);
}

// A page from the offline copy would come back the same, and reload for ever.
while (!navigator.serviceWorker?.controller && window === parent) {
  try {
    const { state, message, version } = await (await fetch(`/preview-status?${location.pathname}`)).json();
    if (version !== VERSION || (!version && state === "ready")) {
      location.reload();
      break;
    }
    say(message || (state === "building" ? "Building…" : ""), Boolean(message));
  } catch {
    say("The preview has stopped. Run make serve again.");
  }
  await new Promise((resolve) => setTimeout(resolve, 400));
}
