"""The scripts that dvc.yaml runs. `build` makes the artefacts that `tst train` can make too."""
