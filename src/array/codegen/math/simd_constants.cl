// scripts/fit_simd_math.py writes this file.
// clang-format off

// Each constant is the sum of its high and low parts.
#define ANYCL_LN2_float 0x1.62e4p-1f
#define ANYCL_LN2_LOW_float 0x1.7f7d1cp-20f
#define ANYCL_LN2_double 0x1.62e42fefa4p-1
#define ANYCL_LN2_LOW_double -0x1.8432a1b0e2634p-43
#define ANYCL_LOG10_2_float 0x1.344p-2f
#define ANYCL_LOG10_2_LOW_float 0x1.3509f8p-18f
#define ANYCL_LOG10_2_double 0x1.34413509f8p-2
#define ANYCL_LOG10_2_LOW_double -0x1.80433b83b532ap-44
#define ANYCL_LOG2_E_float 0x1.715476p+0f
#define ANYCL_LOG2_E_LOW_float 0x1.4ae0cp-26f
#define ANYCL_LOG2_E_double 0x1.71547652b82fep+0
#define ANYCL_LOG2_E_LOW_double 0x1.777d0ffda0d24p-56
#define ANYCL_LOG10_E_float 0x1.bcb7b2p-2f
#define ANYCL_LOG10_E_LOW_float -0x1.5b235ep-27f
#define ANYCL_LOG10_E_double 0x1.bcb7b1526e50ep-2
#define ANYCL_LOG10_E_LOW_double 0x1.95355baaafad3p-57
#define ANYCL_HALF_PI_float 0x1.921fb6p+0f
#define ANYCL_HALF_PI_LOW_float -0x1.777a5cp-25f
#define ANYCL_HALF_PI_double 0x1.921fb54442d18p+0
#define ANYCL_HALF_PI_LOW_double 0x1.1a62633145c07p-54
#define ANYCL_TWO_THIRDS_float 0x1.555556p-1f
#define ANYCL_TWO_THIRDS_LOW_float -0x1.555556p-26f
#define ANYCL_TWO_THIRDS_double 0x1.5555555555555p-1
#define ANYCL_TWO_THIRDS_LOW_double 0x1.5555555555555p-55

// Approximates (exp(x) - 1 - x) / x^2, with x from -0.3467 to 0.3467.
ANYCL_SIMD float simd_exp_polynomial(float x) {
    float sum = 0x1.a12516p-13f;
    sum = simd_fma(sum, x, 0x1.6d434ep-10f);
    sum = simd_fma(sum, x, 0x1.1110ep-7f);
    sum = simd_fma(sum, x, 0x1.5554e8p-5f);
    sum = simd_fma(sum, x, 0x1.555556p-3f);
    sum = simd_fma(sum, x, 0x1.p-1f);
    return sum;
}
ANYCL_SIMD double simd_exp_polynomial(double x) {
    double sum = 0x1.1f7315649f2d7p-29;
    sum = simd_fma(sum, x, 0x1.af4e092e1705bp-26);
    sum = simd_fma(sum, x, 0x1.27e4db5bb725ap-22);
    sum = simd_fma(sum, x, 0x1.71de02225a2f3p-19);
    sum = simd_fma(sum, x, 0x1.a01a01a6db488p-16);
    sum = simd_fma(sum, x, 0x1.a01a01abeccc3p-13);
    sum = simd_fma(sum, x, 0x1.6c16c16c162cfp-10);
    sum = simd_fma(sum, x, 0x1.11111111100d3p-7);
    sum = simd_fma(sum, x, 0x1.5555555555556p-5);
    sum = simd_fma(sum, x, 0x1.5555555555557p-3);
    sum = simd_fma(sum, x, 0x1.p-1);
    return sum;
}

// Approximates (log(1 + x) - x) / x^2, with x from -0.293 to 0.4143.
ANYCL_SIMD float simd_log_polynomial(float x) {
    float sum = -0x1.3a6096p-4f;
    sum = simd_fma(sum, x, 0x1.049966p-3f);
    sum = simd_fma(sum, x, -0x1.0cdbeap-3f);
    sum = simd_fma(sum, x, 0x1.22e936p-3f);
    sum = simd_fma(sum, x, -0x1.54833cp-3f);
    sum = simd_fma(sum, x, 0x1.99a01cp-3f);
    sum = simd_fma(sum, x, -0x1.00020ep-2f);
    sum = simd_fma(sum, x, 0x1.555554p-2f);
    sum = simd_fma(sum, x, -0x1.fffffep-2f);
    return sum;
}

// Approximates (2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, for x = s^2, with x from 0 to 0.02944.
ANYCL_SIMD float simd_atanh_polynomial(float x) {
    float sum = 0x1.d8071ep-3f;
    sum = simd_fma(sum, x, 0x1.247a3p-2f);
    sum = simd_fma(sum, x, 0x1.9999a4p-2f);
    return sum;
}
ANYCL_SIMD double simd_atanh_polynomial(double x) {
    double sum = 0x1.0878816aa2ffap-3;
    sum = simd_fma(sum, x, 0x1.1018af16a6335p-3);
    sum = simd_fma(sum, x, 0x1.3b18b8e7bb15fp-3);
    sum = simd_fma(sum, x, 0x1.745d09f08536p-3);
    sum = simd_fma(sum, x, 0x1.c71c71d7e7d7p-3);
    sum = simd_fma(sum, x, 0x1.249249248e532p-2);
    sum = simd_fma(sum, x, 0x1.999999999999ep-2);
    return sum;
}

// Approximates sin(pi s) / s, for x = s^2, with x from 0 to 0.36.
ANYCL_SIMD double simd_sinpi_polynomial(double x) {
    double sum = -0x1.c30d01f1ce05dp-8;
    sum = simd_fma(sum, x, 0x1.4fab1eecc9eb9p-4);
    sum = simd_fma(sum, x, -0x1.32ce09cb85d11p-1);
    sum = simd_fma(sum, x, 0x1.466bacd0e794ep+1);
    sum = simd_fma(sum, x, -0x1.4abbcdfd2c243p+2);
    sum = simd_fma(sum, x, 0x1.921fb5433fd7ap+1);
    return sum;
}

// Approximates (sin(s) - s) / s^3, for x = s^2, with x from 0 to 0.617.
ANYCL_SIMD double simd_sin_polynomial(double x) {
    double sum = -0x1.ab179e14267cdp-41;
    sum = simd_fma(sum, x, 0x1.61217eaffbfdbp-33);
    sum = simd_fma(sum, x, -0x1.ae64541251e39p-26);
    sum = simd_fma(sum, x, 0x1.71de3a5460533p-19);
    sum = simd_fma(sum, x, -0x1.a01a01a019936p-13);
    sum = simd_fma(sum, x, 0x1.111111111111p-7);
    sum = simd_fma(sum, x, -0x1.5555555555555p-3);
    return sum;
}

// Approximates (cos(s) - 1 + s^2 / 2) / s^4, for x = s^2, with x from 0 to 0.617.
ANYCL_SIMD double simd_cos_polynomial(double x) {
    double sum = -0x1.907d724680d4ep-37;
    sum = simd_fma(sum, x, 0x1.1eeb68a508535p-29);
    sum = simd_fma(sum, x, -0x1.27e4fa179895fp-22);
    sum = simd_fma(sum, x, 0x1.a01a019f4e7d9p-16);
    sum = simd_fma(sum, x, -0x1.6c16c16c16966p-10);
    sum = simd_fma(sum, x, 0x1.5555555555555p-5);
    return sum;
}

// Approximates (atan(s) - s) / s^3, for x = s^2, with x from 0 to 0.25.
ANYCL_SIMD float simd_atan_polynomial(float x) {
    float sum = 0x1.5a2b0ep-5f;
    sum = simd_fma(sum, x, -0x1.51538ap-4f);
    sum = simd_fma(sum, x, 0x1.c2d782p-4f);
    sum = simd_fma(sum, x, -0x1.247348p-3f);
    sum = simd_fma(sum, x, 0x1.9998f2p-3f);
    sum = simd_fma(sum, x, -0x1.555556p-2f);
    return sum;
}
ANYCL_SIMD double simd_atan_polynomial(double x) {
    double sum = -0x1.2dfbaab9786efp-7;
    sum = simd_fma(sum, x, 0x1.99b4e0c058248p-6);
    sum = simd_fma(sum, x, -0x1.37d750492dd9bp-5);
    sum = simd_fma(sum, x, 0x1.7b20b751c966ap-5);
    sum = simd_fma(sum, x, -0x1.ad44da04adea3p-5);
    sum = simd_fma(sum, x, 0x1.e1a7b2562efc5p-5);
    sum = simd_fma(sum, x, -0x1.110ea50256abfp-4);
    sum = simd_fma(sum, x, 0x1.3b138e6372dcap-4);
    sum = simd_fma(sum, x, -0x1.745d16026efd7p-4);
    sum = simd_fma(sum, x, 0x1.c71c71c01b24cp-4);
    sum = simd_fma(sum, x, -0x1.2492492488296p-3);
    sum = simd_fma(sum, x, 0x1.99999999998e1p-3);
    sum = simd_fma(sum, x, -0x1.5555555555555p-2);
    return sum;
}

// Approximates (asin(s) - s) / s^3, for x = s^2, with x from 0 to 0.25.
ANYCL_SIMD float simd_asin_polynomial(float x) {
    float sum = 0x1.13fed4p-5f;
    sum = simd_fma(sum, x, 0x1.18f91ep-6f);
    sum = simd_fma(sum, x, 0x1.fd8da2p-6f);
    sum = simd_fma(sum, x, 0x1.6d5bbap-5f);
    sum = simd_fma(sum, x, 0x1.33343p-4f);
    sum = simd_fma(sum, x, 0x1.555554p-3f);
    return sum;
}
ANYCL_SIMD double simd_asin_polynomial(double x) {
    double sum = 0x1.d72b2bc8155f9p-6;
    sum = simd_fma(sum, x, -0x1.e6aaa8a0a04cfp-7);
    sum = simd_fma(sum, x, 0x1.1d189408314efp-6);
    sum = simd_fma(sum, x, 0x1.65a9c4dfcf8b1p-8);
    sum = simd_fma(sum, x, 0x1.52420b04b37bep-7);
    sum = simd_fma(sum, x, 0x1.782651caa6547p-7);
    sum = simd_fma(sum, x, 0x1.c9cf07674736ap-7);
    sum = simd_fma(sum, x, 0x1.1c4d35cf95421p-6);
    sum = simd_fma(sum, x, 0x1.6e8bb1c8209a2p-6);
    sum = simd_fma(sum, x, 0x1.f1c71c1db0623p-6);
    sum = simd_fma(sum, x, 0x1.6db6db6e31f13p-5);
    sum = simd_fma(sum, x, 0x1.3333333332ecap-4);
    sum = simd_fma(sum, x, 0x1.5555555555556p-3);
    return sum;
}

// These are 1 / pi, less the bits that give whole turns for floats from 2^N on.
#define ANYCL_INVERSE_PI_FROM_0 0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56
#define ANYCL_INVERSE_PI_FROM_50 -0x1.1b1bbead603d9p-29, 0x1.5f47d4d377037p-83
#define ANYCL_INVERSE_PI_FROM_76 -0x1.5ac07b1505c16p-54, 0x1.a6ee06db14acdp-108
#define ANYCL_INVERSE_PI_FROM_102 -0x1.505c1596447e5p-82, 0x1.b14acc9e21c82p-136

// Row k is 2^(32 k) times 2 / pi, less the bits that give whole turns for doubles
// from 2^(32 k) on.
constant double simd_two_over_pi[32][4] = {
    {0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55, -0x1.6447e493ad4cep-109, 0x1.e21c820ff28b2p-163},
    {0x1.45f306dc9c883p+31, -0x1.6b01ec5417056p-23, -0x1.6447e493ad4cep-77, 0x1.e21c820ff28b2p-131},
    {-0x1.9f246c6efab58p+50, -0x1.ec54170565912p-7, 0x1.b6c52b3278872p-65, 0x1.07f9458eaf7afp-122},
    {0x1.054a7f09d5f48p+50, -0x1.596447e493ad5p-5, 0x1.93c439041fe51p-60, 0x1.8eaf7aef1586ep-114},
    {-0x1.8a82e0acb223fp+52, -0x1.24eb53361de38p-3, 0x1.07f9458eaf7afp-58, -0x1.d4f246dc8e2dfp-115},
    {-0x1.6447e493ad4cep+51, 0x1.e21c820ff28b2p-3, -0x1.508510ea79237p-58, 0x1.b8e909374b802p-114},
    {-0x1.d6a66c3bc6fbep+52, -0x1.ae9c5421443aap-8, 0x1.b7246e3a424ddp-64, 0x1.700324977504fp-119},
    {0x1.c820ff28b1d5fp+49, -0x1.443a9e48db91cp-8, -0x1.6f6c8b47fe6dbp-62, -0x1.115f62e6de302p-116},
    {0x1.163abdebbc562p+52, -0x1.236e4716f6c8bp-2, -0x1.1ff9b6d115f63p-56, 0x1.921cfe1deb1cbp-112},
    {-0x1.0ea79236e4717p+50, 0x1.26e9700324977p-7, 0x1.413a32439fc3cp-61, -0x1.4e34ed658c117p-116},
    {-0x1.b91c5bdb22d2p+52, 0x1.924bba8274648p-6, 0x1.cfe1deb1cb12ap-60, -0x1.63045df7282b4p-114},
    {0x1.ba5c00c925dd4p+51, 0x1.3a32439fc3bd6p-5, 0x1.cb129a73ee882p-60, 0x1.afa975da24275p-115},
    {0x1.25dd413a3243ap+51, -0x1.e214e34ed658cp-8, -0x1.177dca0ad144cp-64, 0x1.213a671c09ad1p-118},
    {0x1.1921cfe1deb1dp+52, -0x1.3b5963045df73p-2, 0x1.f52ebb4484e9ap-56, -0x1.c7eca5d040df6p-111},
    {0x1.deb1cb129a73fp+52, -0x1.77dca0ad144bbp-4, -0x1.ec598e3f652e8p-58, -0x1.037d8cdc538dp-113},
    {-0x1.658c1177dca0bp+52, 0x1.75da24274ce38p-3, 0x1.35a2fbf209cc9p-59, -0x1.4e33e566305b2p-115},
    {0x1.1afa975da2427p+49, 0x1.338e04d68befdp-5, -0x1.f633714e33e56p-59, -0x1.8c16c6f740e88p-113},
    {-0x1.2edec598e3f65p+50, -0x1.741037d8cdc54p-5, 0x1.cc1a99cfa4e42p-59, 0x1.7e2ef7e4a0ec8p-114},
    {0x1.c7026b45f7e41p+52, 0x1.cc8eb1cc1a99dp-3, -0x1.6c6f740e8840ep-61, 0x1.41d8ffc4bffefp-115},
    {0x1.f7e413991d63ap+52, -0x1.f2b3182d8dee8p-2, -0x1.d1081b5f13802p-58, 0x1.2fffbc0b301fep-113},
    {0x1.1d639835339f5p+52, -0x1.8dee81d1081b6p-2, 0x1.d8ffc4bffef03p-59, -0x1.9fc04343b9d29p-114},
    {0x1.339f49c845f8cp+52, -0x1.081b5f13801dap-2, -0x1.0fd33f8086877p-67, -0x1.d297d64b824b2p-122},
    {0x1.17e2ef7e4a0ecp+50, 0x1.ff897ffde0598p-4, 0x1.fde5e2316b415p-61, -0x1.2e092c98130d8p-116},
    {-0x1.b5f13801da001p+50, 0x1.e05980fef2f12p-4, -0x1.d297d64b824b2p-58, -0x1.8130d834f648bp-112},
    {-0x1.da00087e99fcp+50, -0x1.0d0ee74a5f593p-4, 0x1.f6d367ecf27cbp-60, 0x1.36e9e8c7ecd3dp-117},
    {0x1.6603fbcbc462dp+50, 0x1.a0a6d1f6d367fp-4, -0x1.86c1a7b24585dp-59, 0x1.fb34f2ff516bbp-115},
    {-0x1.0ee74a5f592e1p+52, 0x1.b4d9fb3c9f2c2p-2, 0x1.b74f463f669e6p-56, -0x1.5d28ad8453814p-116},
    {0x1.4da3eda6cfd9ep+51, 0x1.3e584dba7a32p-3, -0x1.32c3402ba515bp-57, -0x1.14e050683a131p-114},
    {-0x1.30261b069ec91p+51, -0x1.85ce04cb0d00bp-3, 0x1.6ba93dd63f5f3p-59, -0x1.d0985f18c10ebp-117},
    {0x1.6136e9e8c7ecdp+51, 0x1.e5fea2d7527bbp-4, -0x1.c0a0d0742617cp-59, -0x1.8c10eb5ada2b3p-113},
    {0x1.8fd9a797fa8b6p+50, -0x1.5b08a7028341dp-5, -0x1.30be31821d6b6p-62, 0x1.2ea6bfb5fb12p-116},
    {0x1.fea2d7527bac8p+52, -0x1.41a0e84c2f8c6p-4, -0x1.0eb5ada2b2809p-61, -0x1.0277039517bd5p-115},
};
// clang-format on
