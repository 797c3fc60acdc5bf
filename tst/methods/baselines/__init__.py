"""The baselines train no network: they copy the input, or retrieve text (Li et al., 2018)."""
