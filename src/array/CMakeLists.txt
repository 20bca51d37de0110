anycl_module(array
    SOURCES
        array.cpp copying.cpp creation.cpp elementwise.cpp formula.cpp history.cpp layout.cpp
        manipulation.cpp operations.cpp outcomes.cpp pool.cpp recipe.cpp scalar.cpp site.cpp
        slicing.cpp storage.cpp staging.cpp submit.cpp traits.cpp transfers.cpp tuning.cpp
        types.cpp views.cpp walk.cpp
        private_names.cpp tokens.cpp
    USES runtime)
anycl_embed(anycl_array
    access.cl elementwise.cl prelude.cl math/complex.cl math/half.cl math/integer.cl math/real.cl)
