# pip install ".[docs]" && mkdocs serve
site_name: exact-verifier
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
hooks: [docs/hooks/pages.py]
exclude_docs: |
  /hooks/
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences
  - toc:
      # GitHub's anchors, so that one link serves in both places.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/hooks/doctests.py]
            heading_level: 3
            show_root_heading: true
            show_source: false
            show_bases: false
            separate_signature: true
            docstring_section_style: list
            docstring_options: {warnings: false}

nav:
  - Home: index.md
  - Start:
      - tutorial.md
      - glossary.md
  - Guides:
      - edges.md
      - recovery.md
      - choosing.md
      - greedy.md
      - selection.md
      - screening.md
      - distributions.md
      - conjectures.md
      - sweeps.md
      - sampling.md
      - tables.md
      - learning.md
      - graph-files.md
      - checking-libraries.md
      - classifiers.md
      - verifying.md
  - Reference:
      - measures.md
      - commands.md
      - api.md
      - reference.md
      - formats.md
      - method.md
      - tails.md
      - architecture.md
      - bibliography.md
      - CHANGELOG.md
  - Results:
      - findings.md
      - search-findings.md
      - atlas.md
      - errata.md
      - claims.md
      - conformance.md
      - classifier-results.md
      - performance.md
