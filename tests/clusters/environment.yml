# What `./dev test --spark` installs in .env-spark. Python's version matches ../../environment.yml, so
# that both environments load the same build of the module.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy=2.5.4
  - scipy=1.18.1
  - pandas=3.0.6
  - pyarrow=25.0.0
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - pyspark=4.1.2
  - openjdk=21.0.10
  - psutil=7.2.2
