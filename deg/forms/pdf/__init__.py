"""PDF forms: fillable ones, flat ones and scans."""
