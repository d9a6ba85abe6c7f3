# What `./dev` installs in .env to build, lint and test densketch.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler=2.0.0
  - cmake=4.4.4
  - ninja=1.13.2
  - patchelf=0.17.2
  # The core library
  - libhwy=1.4.0
  - tbb-devel=2023.1.0
  - eigen=5.0.1
  - libboost-headers=1.91.0
  - xxhash=0.8.3
  # The program
  - libarrow=25.0.0
  - libparquet=25.0.0
  - libpcap=1.10.6
  - cpp-httplib=0.43.2
  - plotly=7.1.0  # For Plotly.js, which the reports embed.
  - cli11=2.7.2
  - fmt=12.2.0
  - nlohmann_json=3.12.0
  # The Python package
  - python=3.12
  - pip=26.2.1
  - nanobind=2.12.0
  - numpy=2.5.4
  # Tests and lint
  - gtest=1.17.0
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - hypothesis=6.170.1
  - scipy=1.18.1
  - scikit-learn=1.9.1
  - pandas=3.0.6
  - polars=1.44.2
  - pyarrow=25.0.0
  - python-duckdb=1.5.1
  - dask-core=2026.8.0
  - distributed=2026.8.0
  - matplotlib-base=3.11.2
  - selenium=4.51.0
  - compiler-rt22=22.1.0  # libFuzzer and the sanitizers.
  - clang-tools=22.1.0
  - clang-22=22.1.0  # For the headers that clang-tidy needs.
  - ruff=0.16.9
  - mypy=1.20.0
