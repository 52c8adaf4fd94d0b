"""Read a session's scores back."""


def scores(tables):
    return {row["measure"]: row for row in tables["scores"]}
