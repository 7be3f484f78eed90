"""Certificates of earlier formats, translated outside the kernel."""
