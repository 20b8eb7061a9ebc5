<alloy>
  <instance bitwidth="4" maxseq="7" mintrace="-1" maxtrace="-1" command="FLAT" filename="" tracelength="1" looplength="1">
    <sig label="seq/Int" ID="0" parentID="1" builtin="yes"/>
    <sig label="Int" ID="1" parentID="2" builtin="yes"/>
    <sig label="univ" ID="2" builtin="yes"/>
    <sig label="String" ID="3" parentID="2" builtin="yes"/>
    <sig label="this/Node" ID="4" parentID="2">
      <atom label="Node$0"/>
      <atom label="Node$1"/>
      <atom label="Node$2"/>
    </sig>
    <field label="left" ID="8" parentID="4">
      <tuple>
        <atom label="Node$0"/>
        <atom label="Node$1"/>
      </tuple>
      <types>
        <type ID="4"/>
        <type ID="4"/>
      </types>
    </field>
    <field label="right" ID="9" parentID="4">
      <tuple>
        <atom label="Node$0"/>
        <atom label="Node$2"/>
      </tuple>
      <types>
        <type ID="4"/>
        <type ID="4"/>
      </types>
    </field>
    <field label="value" ID="10" parentID="4">
      <tuple>
        <atom label="Node$1"/>
        <atom label="0"/>
      </tuple>
      <types>
        <type ID="4"/>
        <type ID="1"/>
      </types>
      <types>
        <type ID="4"/>
        <type ID="6"/>
      </types>
    </field>
    <sig label="this/Tree" ID="5" parentID="2">
    </sig>
    <field label="root" ID="11" parentID="5">
      <tuple>
        <atom label="Var_X$0"/>
        <atom label="Node$0"/>
      </tuple>
      <types>
        <type ID="5"/>
        <type ID="4"/>
      </types>
    </field>
    <sig label="this/Atom" ID="6" parentID="2">
    </sig>
    <sig label="this/Var_X" ID="7" parentID="5" one="yes">
      <atom label="Var_X$0"/>
    </sig>
  </instance>
</alloy>
