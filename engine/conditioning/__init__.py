"""Take a recording's accidents out before a fit sees it. Each step leaves clean sound exactly as it is."""
