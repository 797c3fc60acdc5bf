"""The names of the rows that are not our own methods."""

# Before the name of a row that other people's code wrote.
PUBLISHED = "published/"


def reference_name(synthetic: bool) -> str:
    """No person wrote a synthetic corpus's references."""
    return "reference" if synthetic else "human"
