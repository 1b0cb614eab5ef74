"""Run students' code in confined processes."""
