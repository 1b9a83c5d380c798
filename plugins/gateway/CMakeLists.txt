foregone_plugin(OpenSSL::Crypto)
