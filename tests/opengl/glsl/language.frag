#version 330
// Each column of the picture shows another part of the language.
#define SQUARE(x) ((x) * (x))
#if defined(SQUARE) && __VERSION__ >= 330
#define COUNT 3
#else
#error The preprocessor took the wrong branch.
#endif

in vec3 vPoint;
in vec3 vNormal;
in vec2 vUv;
out vec4 color;

struct Wave { vec2 direction; float heights[2]; };
const float WEIGHTS[COUNT] = float[](0.5, 0.3, 0.2);
int calls = 0;

float half_of(float x) { calls++; return x / 2.0; }
vec3 half_of(vec3 x) { calls += 2; return x * 0.5; }
void split(in vec3 whole, out float first, inout vec2 rest) { first = whole.x; rest += whole.yz; whole = vec3(0.0); }

vec3 loops(vec3 n) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 10; ++i) {
        if (i == 1) continue;
        if (i > COUNT) break;
        sum[i % COUNT] += WEIGHTS[i % COUNT] * abs(n[(i + 1) % 3]);
    }
    int left = 2;
    do { sum *= 1.1; } while (--left > 0);
    while (true) { if (sum.g > 0.4) return sum; sum.g += 0.4; }
}

vec3 integers() {
    ivec2 cell = ivec2(gl_FragCoord.xy) / 8;
    uint bits = (uint(cell.x) << 2u | 1u) ^ uint(cell.y);
    return vec3(float(bits & 7u) / 7.0, float(-cell.y / 3 + 10) / 10.0, bool(cell.y % 2) ^^ cell.x > 22);
}

vec3 matrices(vec3 n) {
    mat2 small = mat2(0.8, 0.3, -0.2, 0.6);
    mat3x2 wide = mat3x2(small[0], small[1], vec2(0.1));
    mat3 large = mat3(small) + outerProduct(n, vec3(0.1, 0.2, 0.3)) * 0.5;
    large[2].xy -= wide * n * 0.2;
    large *= matrixCompMult(large, mat3(2.0)) / 2.0;
    return 0.5 + 0.4 * (n * large) * determinant(inverse(small) * 0.7);
}

void main() {
    vec3 n = normalize(vNormal), result = vec3(0.0);
    switch (int(gl_FragCoord.x) / 20 % 7) {
    case 0:
        result = loops(n);
        break;
    case 1:
        result.b = 0.6; // It falls through.
    case 2: {
        Wave wave = Wave(vec2(0.6, 0.8), float[2](0.2, 0.7)), copy = wave;
        copy.heights[1] -= 0.3;
        result.gr = vec2(wave.heights[1], copy.heights[1]) * SQUARE(dot(wave.direction, vUv) - 0.2);
        break;
    }
    case 3: {
        vec2 rest = vec2(0.5);
        split(half_of(n), result.r, rest);
        result.gb = rest;
        bool skipped = n.y > 2.0 && half_of(1.0) > 0.0;
        result *= skipped ? 0.0 : half_of(float(calls));
        break;
    }
    case 4:
        result = integers();
        break;
    case 5:
        result = matrices(n);
        break;
    default:
        result = vec3(any(lessThan(vPoint.xy, vec2(-1.0, 0.0))), all(not(bvec2(greaterThan(n.xz, vec2(0.5))))), n.xy != n.xy);
    }
    color = vec4(result, 1.0);
}
