"""A class tournament: find each student's learner, play it confined, and rank the results."""
