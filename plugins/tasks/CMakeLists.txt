foregone_plugin()
