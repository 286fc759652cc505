"""Reads rolls from spreadsheets: CSV, TSV and xlsx."""
