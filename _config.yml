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
  recursive_update: true
  config:
    # jupyter-book's own list less sphinx_thebe, whose script is declared twice and fails in the browser.
    extensions: [jupyter_book, myst_nb, sphinx_book_theme, sphinx_comments, sphinx_copybutton, sphinx_design,
      sphinx_external_toc, sphinx_togglebutton, sphinxcontrib.bibtex, sphinx-mathjax-offline, sphinx.ext.autodoc,
      sphinx.ext.napoleon]
    autodoc_member_order: bysource
    autodoc_typehints: none
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    myst_heading_anchors: 3
    napoleon_use_ivar: true
    napoleon_use_param: false
    strip_signature_backslash: true  # keeps the underscore that ends a fitted attribute
    default_role: code
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    # A figure comes as MyST, which numbers it, and as HTML for Jupyter.
    nb_mime_priority_overrides: [[html, text/markdown, 1]]
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []  # the sidebar has the search box
      use_fullscreen_button: false
