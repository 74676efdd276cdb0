# The build executes the notebooks into _build/source and points jupyter-book there.
title: Networks from few measurements
author: the netlib authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [.venv, results]
bibtex_bibfiles: [references.bib]
execute:
  execute_notebooks: "off"
parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]
html:
  use_multitoc_numbering: true
sphinx:
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon]
  recursive_update: true
  config:
    autodoc_member_order: bysource
    autodoc_typehints: none
    bibtex_reference_style: author_year
    myst_heading_anchors: 3
    napoleon_use_ivar: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    # A figure comes as MyST, which numbers it, and as HTML for Jupyter.
    nb_mime_priority_overrides: [[html, text/markdown, 1]]
    html_theme_options:
      use_fullscreen_button: false
