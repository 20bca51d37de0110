#include "algorithms/custom/user_code.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::engine {
namespace {

using text::has_word;

constexpr std::string_view assignment_operators = "= += -= *= /= %= &= |= ^= <<= >>=";
constexpr std::string_view binary_operators = "+ - * / % << >> < > <= >= == != & | ^ && ||";
constexpr std::string_view number_types =
    "char uchar short ushort int uint long ulong float double";
constexpr std::string_view other_type_words = "const signed unsigned bool half size_t ptrdiff_t";
constexpr std::string_view built_in_constants =
    "true false INFINITY NAN MAXFLOAT HUGE_VALF HUGE_VAL FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX "
    "DBL_MIN DBL_EPSILON CHAR_MAX CHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN "
    "UINT_MAX LONG_MAX LONG_MIN ULONG_MAX M_E M_E_F M_PI M_PI_F M_PI_2 M_PI_2_F M_PI_4 M_PI_4_F "
    "M_1_PI M_1_PI_F M_2_PI M_2_PI_F M_2_SQRTPI M_2_SQRTPI_F M_SQRT2 M_SQRT2_F M_SQRT1_2 "
    "M_SQRT1_2_F M_LN2 M_LN2_F M_LN10 M_LN10_F M_LOG2E M_LOG2E_F M_LOG10E M_LOG10E_F";
/// These two lists name the built-in functions that are pure and take no pointers.
constexpr std::string_view quick_functions =
    "min max fmin fmax abs fabs sqrt rsqrt clamp select mad fma floor ceil isnan";
constexpr std::string_view slow_functions =
    "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt copysign cos cosh "
    "cospi erf erfc exp exp2 exp10 expm1 fdim fmod hypot ilogb ldexp lgamma log log2 log10 log1p "
    "logb maxmag minmag nan nextafter pow pown powr remainder rint rootn round sin sinh sinpi tan "
    "tanh tanpi tgamma trunc abs_diff add_sat hadd rhadd clz mad_hi mad_sat mul_hi rotate sub_sat "
    "upsample popcount mad24 mul24 degrees mix radians step smoothstep sign cross dot distance "
    "length normalize fast_distance fast_length fast_normalize isequal isnotequal isgreater "
    "isgreaterequal isless islessequal islessgreater isfinite isinf isnormal isordered "
    "isunordered signbit any all bitselect shuffle shuffle2";

/// More deeply nested code is not analysed, so that it cannot overflow the stack.
constexpr int max_nesting = 100;

bool is_number_or_vector(std::string_view word) {
    const std::size_t lanes = word.find_last_not_of("0123456789") + 1;
    return has_word(number_types, word.substr(0, lanes)) &&
           (lanes == word.size() || has_word("2 3 4 8 16", word.substr(lanes)));
}

bool is_function_of_values(std::string_view name) {
    return has_word(quick_functions, name) || has_word(slow_functions, name) ||
           name.starts_with("convert_") || name.starts_with("as_") || name.starts_with("native_") ||
           name.starts_with("half_");
}

/// This is a recursive-descent parser for C's statements and expressions, without pointers,
/// strings, labels, switches and directives. The analysis needs no precedence among binary
/// operators.
class AccessAnalyser {
public:
    AccessAnalyser(std::string_view code, std::string_view given,
                   const KernelParameters& parameters, const BuildEnvironment& environment)
        : given_(given), parameters_(parameters), environment_(environment) {
        // The compiler processes backslashes and trigraphs before it looks for comments.
        const std::size_t clear = std::min({code.find('\\'), code.find("?\?"), code.size()});
        tokens_ = tokens_of(code.substr(0, clear));
        // The code may omit its last semicolon. A backslash token stops the parser.
        tokens_.emplace_back(clear == code.size() ? ";" : "\\");
        accesses_.uses.resize(parameters.size());
    }

    /// The unconditional accesses that precede any unsupported code stay in the summary.
    AccessSummary run() && {
        try {
            // A parameter named `i` would shadow the index.
            require(parameter_named("i") == parameters_.end());
            while (next_ < tokens_.size()) statement();
            require(environment_.is_plain());
        } catch (const UnsupportedCode&) {
            accesses_.assume_worst_case(parameters_);
        }
        return std::move(accesses_);
    }

private:
    struct UnsupportedCode {};

    /// This says whether an expression is an rvalue, a variable or an array's element.
    struct ParsedExpr {
        enum class Kind { value, variable, element };
        Kind kind = Kind::value;
        ArrayUse* array = nullptr;
        /// Whether the expression is the whole of `x[i]`, and not a member of it.
        bool is_own_element = false;
    };

    /// Increments a depth counter for as long as it lives.
    class Nested {
    public:
        explicit Nested(int& depth) : depth_(++depth) { require(depth_ <= max_nesting); }
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested() { --depth_; }

    private:
        int& depth_;
    };

    static void require(bool condition) {
        if (!condition) throw UnsupportedCode{};
    }

    std::string_view peek(std::size_t ahead = 0) const {
        return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : "\\";
    }
    std::string_view take() {
        const std::string_view token = peek();
        require(!environment_.defines(token));
        ++next_;
        return token;
    }
    bool accept(std::string_view choices) {
        if (!has_word(choices, peek())) return false;
        take();
        return true;
    }
    void expect(std::string_view token) { require(take() == token); }

    bool is_variable(std::string_view name) const {
        return std::ranges::find(variables_, name) != variables_.end();
    }
    KernelParameters::const_iterator parameter_named(std::string_view name) const {
        return std::ranges::find(parameters_, name, &KernelParameter::name);
    }
    /// Whether the name is that of a variable, a given value or a parameter.
    bool is_declared(std::string_view name) const {
        return is_variable(name) || has_word(given_, name) ||
               parameter_named(name) != parameters_.end();
    }
    bool is_type(std::string_view word) const {
        return !is_declared(word) &&
               (is_number_or_vector(word) || has_word(other_type_words, word) ||
                environment_.has_type(word));
    }
    /// Whether the current statement runs for every `i`.
    bool is_unconditional() const { return conditions_ == 0 && !may_have_left_; }

    void statement() {
        const Nested nested(depth_);
        if (accept("{")) {
            const std::size_t outer = variables_.size();
            while (!accept("}")) statement();
            variables_.resize(outer);
        } else if (accept("if")) {
            condition();
            const Nested conditional(conditions_);
            statement();
            if (accept("else")) statement();
        } else if (has_word("for while do", peek())) {
            loop();
        } else if (accept("continue PYOPENCL_ELWISE_CONTINUE")) {
            may_have_left_ |= loops_ == 0;
            expect(";");
        } else if (accept("break")) {
            require(loops_ > 0);
            expect(";");
        } else {
            simple_statement();
        }
    }

    void condition() {
        expect("(");
        read(expression());
        expect(")");
    }

    void loop() {
        const std::size_t outer = variables_.size();
        const Nested conditional(conditions_);
        const Nested looping(loops_);
        if (accept("do")) {
            statement();
            expect("while");
            condition();
            expect(";");
        } else if (accept("while")) {
            condition();
            statement();
        } else {
            expect("for");
            expect("(");
            simple_statement();
            for (const std::string_view end : {";", ")"}) {
                if (peek() != end) read(expression());
                expect(end);
            }
            statement();
        }
        variables_.resize(outer);
    }

    void simple_statement() {
        if (is_type(peek())) {
            declaration();
        } else if (peek() != ";") {
            read(expression());
        }
        expect(";");
    }

    void type_name() {
        // A second type name from the preamble would really be the variable that is being declared.
        int own_types = 0;
        int built_in_types = 0;
        while (is_type(peek())) {
            const std::string_view word = take();
            if (word != "const") ++(environment_.has_type(word) ? own_types : built_in_types);
        }
        require(own_types == 0 || own_types + built_in_types == 1);
    }

    void declaration() {
        type_name();
        do {
            const std::string_view name = take();
            const bool hides_a_name =
                has_word(given_, name) || parameter_named(name) != parameters_.end();
            require(is_identifier(name) && !hides_a_name && !name.starts_with('_') &&
                    !name.starts_with("anycl_"));
            variables_.push_back(name);
            if (accept("=")) read(assignment());
        } while (accept(","));
    }

    ParsedExpr expression() {
        ParsedExpr parsed = assignment();
        while (accept(",")) {
            read(parsed);
            read(assignment());
            parsed = {};
        }
        return parsed;
    }

    ParsedExpr assignment() {
        const Nested nested(depth_);
        const ParsedExpr first = unary();
        if (has_word(assignment_operators, peek())) {
            if (take() != "=" || !first.is_own_element) read(first);
            read(assignment());
            write(first);
            return {};
        }
        if (!has_word(binary_operators, peek()) && peek() != "?") return first;
        read(first);
        std::optional<Nested> conditional;
        while (has_word(binary_operators, peek())) {
            if (has_word("&& ||", take()) && !conditional) conditional.emplace(conditions_);
            read(unary());
        }
        if (accept("?")) {
            if (!conditional) conditional.emplace(conditions_);
            read(expression());
            expect(":");
            read(assignment());
        }
        return {};
    }

    ParsedExpr unary() {
        const Nested nested(depth_);
        if (accept("++ --")) {
            modify(unary());
        } else if (accept("+ - ! ~")) {
            read(unary());
        } else if (accept("sizeof")) {
            const Nested unevaluated(conditions_);
            expect("(");
            if (is_type(peek())) {
                type_name();
            } else {
                read(expression());
            }
            expect(")");
        } else if (peek() == "(" && is_type(peek(1))) {
            take();
            type_name();
            expect(")");
            read(unary());
        } else {
            return postfix();
        }
        return {};
    }

    ParsedExpr postfix() {
        ParsedExpr parsed = primary();
        while (accept(".")) {
            require(is_identifier(take()));
            parsed.is_own_element = false;
        }
        if (!accept("++ --")) return parsed;
        modify(parsed);
        return {};
    }

    ParsedExpr primary() {
        const std::string_view token = take();
        if (is_numeric_literal(token) || (token.size() == 3 && token.starts_with('\''))) return {};
        if (token == "(") {
            const ParsedExpr parsed = expression();
            expect(")");
            return parsed;
        }
        if (is_variable(token)) return {ParsedExpr::Kind::variable};
        if (has_word(given_, token)) return {};
        if (const auto parameter = parameter_named(token); parameter != parameters_.end()) {
            if (!parameter->is_array) return {};
            return element(
                accesses_.uses[static_cast<std::size_t>(parameter - parameters_.begin())]);
        }
        if (has_word(built_in_constants, token) || environment_.has_constant(token)) return {};
        require(environment_.is_plain() &&
                (is_function_of_values(token) || environment_.has_function(token)));
        expect("(");
        if (peek() != ")") read(expression());
        expect(")");
        return {};
    }

    /// Parses a decimal literal. A leading zero would make it octal.
    static std::optional<std::int64_t> integer(std::string_view token) {
        if (token.size() > 1 && token.starts_with('0')) return std::nullopt;
        return text::parse<std::int32_t>(token);
    }

    /// Returns the `c` of a subscript `i + c`, if one comes next.
    std::optional<std::int64_t> offset_ahead() const {
        if (peek() != "i" || !has_word(given_, "i")) return std::nullopt;
        if (peek(1) == "]") return 0;
        const auto distance = integer(peek(2));
        if (!distance || !has_word("+ -", peek(1)) || peek(3) != "]") return std::nullopt;
        return peek(1) == "+" ? *distance : -*distance;
    }

    ParsedExpr element(ArrayUse& array) {
        expect("[");
        const auto offset = offset_ahead();
        const auto position = peek(1) == "]" ? integer(peek()) : std::nullopt;
        const bool is_own = offset && peek(1) == "]";
        read(expression());
        expect("]");
        array.may_access_others |= !is_own;
        if (offset && is_unconditional()) array.must_access_offsets.insert(*offset);
        if (position && is_unconditional()) array.must_access_positions.insert(*position);
        return {ParsedExpr::Kind::element, &array, is_own};
    }

    void read(const ParsedExpr& parsed) {
        if (!parsed.array) return;
        parsed.array->may_read = true;
        accesses_.writes_last &= !accesses_.may_write();
    }

    /// An assignment to `i`, `n` or a scalar parameter is unsupported, because it would last into
    /// the next iteration of PyOpenCL's loop.
    void write(const ParsedExpr& parsed) {
        require(parsed.kind != ParsedExpr::Kind::value);
        if (!parsed.array) return;
        accesses_.writes_last &= !accesses_.may_write() && loops_ == 0;
        parsed.array->may_write = true;
        parsed.array->is_overwritten |= parsed.is_own_element && is_unconditional();
    }

    void modify(const ParsedExpr& parsed) {
        read(parsed);
        write(parsed);
    }

    std::string_view given_;
    const KernelParameters& parameters_;
    const BuildEnvironment& environment_;
    Tokens tokens_;
    std::size_t next_ = 0;
    std::vector<std::string_view> variables_;
    int depth_ = 0;
    int conditions_ = 0;
    int loops_ = 0;
    bool may_have_left_ = false;
    AccessSummary accesses_;
};

}  // namespace

bool AccessSummary::may_write() const { return std::ranges::any_of(uses, &ArrayUse::may_write); }

void AccessSummary::add(const AccessSummary& other) {
    is_proven &= other.is_proven;
    writes_last &= other.writes_last && !may_write();
    for (std::size_t i = 0; i < uses.size(); ++i) {
        ArrayUse& use = uses[i];
        const ArrayUse& more = other.uses[i];
        use.may_read |= more.may_read;
        use.may_write |= more.may_write;
        use.may_access_others |= more.may_access_others;
        use.is_overwritten = is_proven && (use.is_overwritten || more.is_overwritten);
        use.must_access_offsets.insert(more.must_access_offsets.begin(),
                                       more.must_access_offsets.end());
        use.must_access_positions.insert(more.must_access_positions.begin(),
                                         more.must_access_positions.end());
    }
}

void AccessSummary::assume_worst_case(const KernelParameters& parameters) {
    is_proven = writes_last = false;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (!parameters[i].is_array) continue;
        uses[i].may_read = uses[i].may_access_others = true;
        uses[i].may_write |= !parameters[i].is_const;
        uses[i].is_overwritten = false;
    }
}

AccessSummary analyse_accesses(std::string_view statements, std::string_view given,
                               const KernelParameters& parameters,
                               const BuildEnvironment& environment) {
    return AccessAnalyser(statements, given, parameters, environment).run();
}

std::string as_statement(std::string_view expression) {
    return text::trim(expression).empty() ? "" : text::concat('(', expression, "\n);");
}

bool may_be_costly(std::string_view code) {
    std::string_view previous;
    for (const std::string_view token : tokens_of(code)) {
        if (token == "(" && is_identifier(previous) && !has_word("if sizeof", previous) &&
            !has_word(quick_functions, previous)) {
            return true;
        }
        previous = token;
    }
    return false;
}

bool is_movable_type(std::string_view type) {
    return std::ranges::all_of(tokens_of(type), [](std::string_view word) {
        return is_number_or_vector(word) || has_word("signed unsigned", word);
    });
}

std::string without_subscripts(std::string_view code, const std::set<std::string_view>& arrays) {
    std::string result(code);
    const Tokens tokens = tokens_of(code);
    for (std::size_t name = 0; name + 3 < tokens.size(); ++name) {
        // A member may have an array's name.
        if (!arrays.contains(tokens[name]) || tokens[name + 1] != "[") continue;
        for (const std::size_t part : {name + 1, name + 2, name + 3})
            result[static_cast<std::size_t>(tokens[part].data() - code.data())] = ' ';
    }
    return result;
}

}  // namespace anycl::engine
