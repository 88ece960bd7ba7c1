"""The Token panel, which explains the picked token on any page."""
