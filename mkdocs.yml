# pip install ".[docs]" && mkdocs serve
site_name: exact-verifier
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
extra_css: [site.css]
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
  - attr_list
  - pymdownx.superfences
  - pymdownx.arithmatex: {generic: true}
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
            show_signature_annotations: true
            signature_crossrefs: true
            docstring_section_style: list
            docstring_options: {warnings: false}

nav:
  - Home: index.md
  - Start:
      - questions.md
      - tutorial.md
      - glossary.md
      - accuracy.md
  - Study a table:
      - screening.md
      - learning.md
      - tables.md
  - Plan a study:
      - edges.md
      - recovery.md
      - choosing.md
      - classifiers.md
  - Study a score:
      - distributions.md
      - selection.md
      - greedy.md
      - sweeps.md
      - conjectures.md
  - Test code or theory:
      - checking-libraries.md
      - adapters.md
      - test-suites.md
      - sampling.md
      - verifying.md
  - Reference:
      - measures.md
      - networks.md
      - graph-files.md
      - commands.md
      - api.md
      - reference.md
      - formats.md
      - performance.md
      - CHANGELOG.md
  - Results:
      - findings.md
      - search-findings.md
      - atlas.md
      - errata.md
      - claims.md
      - conformance.md
      - classifier-results.md
  - Notebooks:
      - notebooks.md
      - notebooks/1-datasets-to-generating-functions.md
      - notebooks/2-likelihood-and-coherence.md
      - notebooks/3-error-rate-and-leave-one-out.md
      - notebooks/4-bd-and-mdl.md
      - notebooks/5-selection-and-oversearch.md
      - notebooks/6-checking-your-own-code.md
      - notebooks/7-classifier-criteria.md
      - notebooks/8-how-many-rows.md
      - notebooks/9-greedy-search.md
      - notebooks/10-a-conjecture-of-your-own.md
      - notebooks/11-is-the-best-pair-luck.md
      - notebooks/12-the-law-of-a-hill-climber.md
  - How it works:
      - method.md
      - bounds.md
      - tails.md
      - method-tables.md
      - architecture.md
      - bibliography.md
