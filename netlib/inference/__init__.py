"""Part II: infer who acts on whom from the responses to constant drives."""
