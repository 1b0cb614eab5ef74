"""The lecturer's tools. Neither the published page nor the students' wheel has them."""
