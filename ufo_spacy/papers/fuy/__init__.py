"""The fuy team's system for links."""
