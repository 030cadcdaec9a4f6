"""Results, explanations and measurements, arranged and worded for display. Nothing here uses Qt."""
