"""The site: wiring, and the apps that both games share."""
