// The constants that these scripts share with the library.
export { default as SHARED } from "../../lib/banditbook/course/shared.json";
