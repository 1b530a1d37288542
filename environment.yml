# For conda and Binder. In this folder:
#   conda env create -f environment.yml
#   conda activate lecturelib
#   lecturelib start
name: lecturelib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  # Those of pyproject.toml, so that pip adds only math-core and lecturelib itself.
  - anywidget>=0.9.13
  - charset-normalizer>=3.4
  - contourpy>=1.0.5
  - cvxopt>=1.3.2
  - ipykernel>=6.17.1
  - ipywidgets>=7.7.1
  - jupyterlab>=4.4
  - markdown-it-py>=3.0
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.1
  - psutil>=5.9.5
  - python-calamine>=0.4
  - scikit-learn>=1.6
  - scipy>=1.15
  - skops>=0.12
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - math-core>=0.9,<0.10
      - -e .
