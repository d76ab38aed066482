"""Thinc architectures. They read records, never a Doc."""
