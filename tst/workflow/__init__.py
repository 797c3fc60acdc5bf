"""Says what is made from what and with which parameters, for the pipeline and `tst train` alike."""
