"""Works out what the ledger can apply of a feature. `choose.py` says which source is believed."""
