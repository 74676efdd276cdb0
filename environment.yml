# micromamba create -f environment.yml, then: micromamba run -n netlib make book PYTHON=python
name: netlib
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - make
  - pip
  - pip:
      - -r requirements.lock
      - -e .
