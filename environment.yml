name: banditbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - nodejs>=20
  - pip
  - pip: # pyproject.toml holds the one list of Python packages and their pins
      - --editable .[test]
