"""The model of Verhelst, Verstralen and Jansen (1992), for tests that few finish."""
