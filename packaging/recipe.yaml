# The program, the C++ library and the Python module, as one conda package.
context:
  project: ${{ load_from_file("../pyproject.toml").project }}

package:
  name: densketch
  version: ${{ project.version }}

source:
  path: ..

build:
  python:
    version_independent: true  # The module keeps to Python's stable ABI.
  script:
    - export CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
    - $PYTHON -m pip install . --verbose --no-build-isolation --no-deps -C build-dir=build
      -C cmake.define.DENSKETCH_PROGRAM=ON -C build.targets=product
    - cmake --install build --prefix $PREFIX --strip

requirements:
  build:
    - gxx_${{ target_platform }} 15.*
    - sysroot_${{ target_platform }} 2.28.*
    - cmake
    - make
  host:
    - libhwy
    - tbb-devel
    - eigen
    - libboost-headers
    - xxhash
    - libarrow 25.*
    - libparquet 25.*
    - libpcap
    - cpp-httplib 0.43.*
    - plotly 7.*
    - cli11
    - fmt
    - nlohmann_json
    - python 3.12.*
    - python-abi3
    - pip
    - nanobind >=2.12,<3
    - scikit-build-core >=1.1
  run:
    - python
    - ${{ project.dependencies[0] }}
  ignore_run_exports:
    from_package: [cpp-httplib, xxhash]  # Only their headers are used.

tests:
  - files:
      source: [examples/density.cpp, tests/install/]
    requirements:
      run: [cmake, ninja, gxx]
    script:
      - python -I tests/install/use_package.py
      - tests/install/use_prefix $PREFIX

about:
  summary: ${{ project.description }}
  license: ${{ project.license }}
  license_file: LICENSE
