"""Dynamics on networks: the models, their equilibrium sweep and their noisy sampler."""
