# nanobind's stable ABI starts at Python 3.12, so 3.11 has a wheel of its own.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip=26.2.1
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
