// Solves systems with a lower triangle of at most ANYCL_WIDTH rows, in place. A team of as many
// work-items loads the triangle, and each substitutes in one column of the right-hand sides, which
// it holds in registers. An upper triangle arrives with its rows and columns reversed.

ANYCL_GROUP_KERNEL void anycl_substitute(global T* triangles, anycl_layout triangle_layout,
                                         global T* sides, anycl_layout side_layout, long count,
                                         int order, long columns, int has_unit_diagonal,
                                         int conjugates) {
    // The padding puts the teams' elements in different banks.
    local T staged[ANYCL_TEAMS][ANYCL_WIDTH * ANYCL_WIDTH + 2];
    local T* lower = staged[anycl_team()];
    const int member = anycl_member();
    const long teams = (columns + ANYCL_TEAM - 1) / ANYCL_TEAM;
    const long index = anycl_team_task() / teams;
    const long column = anycl_team_task() % teams * ANYCL_TEAM + member;
    const bool has_row = index < count && member < order;
    const bool has_column = index < count && column < columns;

    const anycl_matrix triangle = anycl_matrix_of(triangles, triangle_layout, index);
    const anycl_matrix side = anycl_matrix_of(sides, side_layout, index);
    T unknowns[ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WIDTH; ++i) {
        const T element = has_row && i <= member ? ANYCL_AT(triangle, member, i) : (T)0;
        lower[i * ANYCL_WIDTH + member] = anycl_conjugate_if(conjugates, element);
        unknowns[i] = has_column && i < order ? ANYCL_AT(side, i, column) : (T)0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!has_column) return;

    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WIDTH; ++i) {
        if (i == order) break;
        local const T* factors = lower + i * ANYCL_WIDTH;
        if (!has_unit_diagonal) unknowns[i] = anycl_over(unknowns[i], factors[i]);
        ANYCL_AT(side, i, column) = unknowns[i];
        ANYCL_UNROLL
        for (int k = i + 1; k < ANYCL_WIDTH; ++k)
            unknowns[k] -= anycl_times(factors[k], unknowns[i]);
    }
}
