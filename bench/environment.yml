# The peers that `./dev bench` measures. Python's version matches ../environment.yml, so that both
# environments load the same build of the module.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy=2.5.4
  - scipy=1.18.1
  - pip=26.2.1
  - polars=1.44.2
  - matplotlib-base=3.11.2
  - scikit-learn=1.9.1
  - armadillo=15.6.0
  - pandas=3.0.6
  - pyarrow=25.0.0
  - dask-core=2026.8.0
  - distributed=2026.8.0
  - pyspark=4.1.2
  - openjdk=21.0.10
  - pip:
      - datasketches==5.2.0
      - duckdb==2.0.1
      - goodpoints==0.6.3
      - KDEpy==1.1.12
      - river==0.28.0
