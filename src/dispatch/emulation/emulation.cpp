#include "dispatch/emulation/emulation.hpp"

#include <algorithm>
#include <bit>

#include "dispatch/emulation/table.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch::emulation {
namespace {

/// Chooses the method that emulates each function of one driver.
class Plan {
public:
    explicit Plan(const Route& route)
        : route_(route), native_(std::bit_cast<api::Slots>(route.native)) {
        for (const Method& method : methods()) {
            if (!provides(method.slot) && lacking(method).empty()) chosen_[method.slot] = &method;
        }
    }

    bool is_native(std::size_t slot) const { return native_[slot] != nullptr; }
    const Method* method_for(std::size_t slot) const { return chosen_[slot]; }

    bool applies(const Translation& translation) const {
        return is_native(translation.slot) && route_.version < translation.native_since;
    }

    /// Returns the method's needs that the driver does not meet.
    std::vector<std::string> lacking(const Method& method) const {
        auto needs = text::split(method.needs, " ");
        if (method.tracker) {
            for (auto& need : text::split(method.tracker->needs, " ")) needs.push_back(need);
        }
        std::erase_if(needs, [this](const std::string& need) {
            const api::Function* function = api::find_function(need);
            return function ? provides(api::slot_of(*function))
                            : text::has_word(route_.extensions, need);
        });
        return needs;
    }

private:
    bool provides(std::size_t slot) const { return is_native(slot) || chosen_[slot]; }

    const Route& route_;
    api::Slots native_;
    std::array<const Method*, api::slot_count> chosen_{};
};

std::string why_refused(const Plan& plan, const api::Function& function) {
    for (const RefusalReason& row : refusal_reasons()) {
        if (text::has_word(row.functions, function.name)) return std::string(row.reason);
    }
    for (const Method& method : methods()) {
        if (method.slot != api::slot_of(function)) continue;
        const auto lacking = plan.lacking(method);
        if (!lacking.empty()) return "Needs " + text::join(lacking, ", ");
    }
    return function.is_core() ? "The driver lacks it" : text::concat("Needs ", function.extension);
}

}  // namespace

void install(Route& route) {
    const Plan plan(route);
    for (const Method& method : methods()) {
        if (plan.method_for(method.slot) != &method) continue;
        if (method.put) method.put(route.calls);
        if (method.tracker) method.tracker->intercept(route);
    }
    for (const Translation& translation : translations()) {
        if (plan.applies(translation)) translation.put(route.calls);
    }
}

std::string_view name_of(Support::Kind kind) {
    constexpr std::string_view names[] = {"native", "emulated", "refused"};
    return names[static_cast<int>(kind)];
}

Support support_of(const Route& route, const api::Function& function) {
    const Plan plan(route);
    const std::size_t slot = api::slot_of(function);
    if (const Method* method = plan.method_for(slot)) {
        return {Support::Kind::emulated, std::string(method->note)};
    }
    if (!plan.is_native(slot)) return {Support::Kind::refused, why_refused(plan, function)};
    for (const Translation& translation : translations()) {
        if (translation.slot == slot && plan.applies(translation)) {
            return {Support::Kind::native, std::string(translation.note)};
        }
    }
    return {};
}

}  // namespace anycl::dispatch::emulation
