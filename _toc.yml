# Paths are relative to _build/source, where the build puts the executed notebooks and book/manual.
format: jb-book
root: index
parts:
  - caption: At a glance
    chapters:
      - file: scorecard
  - caption: "Part I: States from sentinels"
    numbered: 1
    chapters:
      - file: sentinel_problem
      - file: source_target_example
      - file: transfer_matrix
      - file: transfer_classes
      - file: pooled_training
      - file: source_rankings
      - file: sentinel_count
      - file: decoder_variants
      - file: harder_tests
      - file: sentinel_methods
      - file: dynamics_gallery
      - file: networks
      - file: sentinel_discussion
  - caption: "Part II: Wiring from statistics"
    numbered: 1
    chapters:
      - file: inference_theory
      - file: inference_robustness
      - file: inference_signs
      - file: inference_one_variable
      - file: inference_clock
      - file: inference_sampling
      - file: inference_density
      - file: inference_topologies
      - file: inference_regulators
      - file: inference_chaos
      - file: inference_baselines
      - file: inference_hidden
      - file: inference_drives
      - file: inference_limits
  - caption: "Part III: Beyond the papers"
    numbered: 1
    chapters:
      - file: beyond_sentinels
      - file: beyond_robustness
      - file: beyond_coupling
      - file: beyond_directed
      - file: beyond_range
      - file: large_networks
      - file: beyond_inference
      - file: beyond_probabilities
      - file: beyond_knockouts
      - file: closing_loop
  - caption: Your own data
    numbered: 1
    chapters:
      - file: own_measurements
      - file: own_network
      - file: own_experiments
      - file: case_studies
  - caption: Speed
    chapters:
      - file: benchmarks
  - caption: Manual
    chapters:
      - file: manual/building
      - file: manual/parameters
      - file: manual/sentinels
      - file: manual/inference
      - file: manual/dynamics
      - file: manual/data
      - file: manual/api
      - file: manual/limits
      - file: manual/departures
      - file: manual/architecture
      - file: manual/references
