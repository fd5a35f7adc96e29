"""The sparse vector factorization of Araki and Nakatani, and its two baselines."""
