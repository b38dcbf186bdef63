site_name: Foothill
site_description: Build, run and check software for Ascend NPUs on an ordinary CPU.
site_dir: build/site
strict: true
hooks: [tools/manual/hooks.py]

theme:
  name: material
  font: false  # So that the site loads nothing from elsewhere.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]

markdown_extensions:
  - attr_list
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /source/

nav:
  - Start: index.md
  - Installing: building.md
  - Run Ascend software:
      - Building and running a program: porting.md
      - Finding its mistakes: host-checks.md
      - Testing a project in CI: clients.md
      - Calling operators: operators.md
      - The runtime: runtime.md
      - Fusing operators: fusion.md
      - acltensor: acltensor.md
  - Write operators:
      - Tutorial: tutorial.md
      - Building and calling an operator: custom-operators.md
      - Testing an operator: cases.md
      - Profiling: profiling.md
      - Running kernels: kernels.md
      - Reading a checker's report: checkers.md
      - The cube unit: cube.md
      - The Ascend 950: ascend-950.md
      - Hand-written aclnn functions: op-api.md
      - The vendor's build tools: vendor-builds.md
      - What the model assumes: assumptions.md
  - Compute from Python:
      - Arrays and tensors: python.md
      - Fusion, gradients and Dask: python-programs.md
      - Differences from NumPy and PyTorch: python-differences.md
      - Computing on files: command.md
  - About Foothill:
      - Performance: performance.md
      - Accuracy: accuracy.md
      - Reliability: reliability.md
      - Architecture: architecture.md
      - Adding an operator: adding-an-operator.md
  - Reference:
      - Operators: reference/operators.md
      - Python functions: reference/python.md
      - Commands: reference/commands.md
      - Keys of cases.json: reference/cases.md
      - Keys of a declaration: reference/declarations.md
