# What `./dev package` installs in .env-package. The compiler and libraries are the wheels'. They are
# old on purpose, since they decide the oldest Linux that a wheel runs on.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=12.4.0
  - sysroot_linux-64=2.28
  - cmake=3.31.8
  - ninja=1.13.2
  - libhwy=1.4.0
  - tbb-devel=2022.1.0
  - eigen=5.0.1
  - libboost-headers=1.91.0
  - xxhash=0.8.3
  - python=3.12
  - pip=26.2.1
  - nanobind=2.12.0
  - scikit-build-core=1.1.1
  - auditwheel=6.6.0
  - patchelf=0.17.2
  - rattler-build=0.63.0
