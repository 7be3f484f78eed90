"""The results of the two sources, as a ledger of checked claims."""
