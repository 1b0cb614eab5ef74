"""The lecturer's tools. Neither the published page nor the students' wheel has them."""

__all__: list[str] = []  # they are used through the `banditbook` command, and `marks.grade`
