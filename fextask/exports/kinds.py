"""The formats in which a study can be exported."""

from enum import StrEnum


class ExportFormat(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    PARQUET = "parquet"
    SPSS = "spss"
    BIDS = "bids"
    REDCAP = "redcap"
