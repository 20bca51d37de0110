// Solves systems with a lower triangle of at most ANYCL_WIDTH rows, in place. A team of as many
// work-items loads the triangle, and each substitutes in one column of the right-hand sides, which
// it holds in registers. An upper triangle arrives with its rows and columns reversed.

ANYCL_GROUP_KERNEL void anycl_solve_triangular(global T* triangles, anycl_layout triangle_layout,
                                               global T* sides, anycl_layout side_layout,
                                               long count, int order, long columns,
                                               int has_unit_diagonal, int conjugates) {
    // Each column of a triangle is stored from its diagonal on, and ends in zeros. The padding puts
    // the teams' elements in different banks.
    local T staged[ANYCL_TEAMS][ANYCL_WIDTH * ANYCL_WIDTH + 2] __attribute__((aligned(16)));
    local anycl_divisor diagonals[ANYCL_TEAMS][ANYCL_WIDTH];
    local T* lower = staged[anycl_team()];
    const int member = anycl_member();
    const long teams = (columns + ANYCL_TEAM - 1) / ANYCL_TEAM;
    const long index = anycl_team_task() / teams;
    const long column = (anycl_team_task() - index * teams) * ANYCL_TEAM + member;
    const bool has_row = index < count && member < order;
    const int rows = index < count && column < columns ? order : 0;
    const anycl_matrix own_row =
        anycl_part_from(anycl_matrix_of(triangles, triangle_layout, index), member, 0);
    const anycl_matrix side =
        anycl_part_from(anycl_matrix_of(sides, side_layout, index), 0, column);

    T elements[ANYCL_WIDTH];
    T unknowns[ANYCL_WIDTH];
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WIDTH; ++i) {
        elements[i] = has_row && i <= member ? ANYCL_AT(own_row, 0, i) : (T)0;
        unknowns[i] = i < rows ? ANYCL_AT(side, i, 0) : (T)0;
    }
    ANYCL_UNROLL
    for (int i = 0; i < ANYCL_WIDTH; ++i) {
        lower[i * ANYCL_WIDTH + ((member - i) & (ANYCL_WIDTH - 1))] =
            anycl_conjugate_if(conjugates, elements[i]);
    }
    if (has_row && !has_unit_diagonal)
        diagonals[anycl_team()][member] = anycl_divisor_of(lower[member * ANYCL_WIDTH]);
    barrier(CLK_LOCAL_MEM_FENCE);

    ANYCL_ROLLED
    for (int i = 0; i < rows; ++i) {
        T known = unknowns[0];
        if (!has_unit_diagonal) known = anycl_over(known, diagonals[anycl_team()][i]);
        ANYCL_AT(side, i, 0) = known;
        ANYCL_UNROLL
        for (int k = 1; k < ANYCL_WIDTH; ++k)
            unknowns[k - 1] = anycl_less_product(unknowns[k], lower[i * ANYCL_WIDTH + k], known);
    }
}
