"""Crossread: Ordo's own orderer, over a frozen encoder's token states."""
