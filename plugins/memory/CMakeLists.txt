foregone_plugin(PkgConfig::UTF8PROC)
